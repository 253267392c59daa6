# The papers' rules as dbt unit tests. They assume default settings, so they run only with casemix_unit_tests: true.
unit_tests:
  - name: charlson_and_elixhauser_add_up_their_papers_weights
    description: >
      Heart failure, diabetes, and cancer with metastases. Charlson (1987) gives 1 + 1 + 6, and Quan (2011) 2 + 0 + 6.
      van Walraven (2009) gives 7 + 0 + 12. The metastases replace the cancer. Tai (2006) counts groups of diagnoses.
    model: int_casemix__indices
    config: &on_request
      enabled: "{{ var('casemix_unit_tests', false) | as_bool }}"
    given:
      - input: ref('stg_casemix__diagnoses')
        format: csv
        rows: |
          encounter_id,code,code_system,is_principal,present_on_admission
          three conditions,I50.9,icd10,false,Y
          three conditions,I50.0,icd10,false,Y
          three conditions,E11.9,icd10,false,Y
          three conditions,C34.9,icd10,false,Y
          three conditions,C78.0,icd10,false,Y
          none that count,I21.0,icd10,true,Y
          none that count,I50.9,icd10,false,N
          unreadable,C00-C97,icd10,false,Y
          child,G80.9,icd10,false,Y
          child,G91.9,icd10,false,Y
      - input: ref('casemix__encounters')
        rows:
          - {encounter_id: three conditions, age_years: 70}
          - {encounter_id: none that count, age_years: 49}
          - {encounter_id: unreadable, age_years: 50}
          - {encounter_id: child, age_years: 5}
      - {input: ref('stg_casemix__procedures'), rows: []}
      - {input: ref('int_casemix__index_procedures'), rows: []}
      - {input: ref('int_casemix__inputs'), rows: []}
    expect:
      format: csv
      rows: |
        encounter_id,charlson_index,charlson_quan,charlson_age_points,elixhauser_van_walraven,pediatric_count
        three conditions,8,8,3,19,1
        none that count,0,0,0,0,0
        unreadable,,,1,,
        child,0,0,0,0,2

  - name: laps_takes_the_most_points_of_each_test
    description: >
      Escobar (2008) has a maximum of 256, of which troponin, which Roberts (2023) leaves out, gives 25. Creatinine
      of 400 has 5 points and 200 has 7.
    model: casemix__laps
    config: *on_request
    given:
      - input: ref('stg_casemix__labs')
        format: csv
        rows: |
          encounter_id,test,value,unit,collected_at
          maximum,sodium,120,mmol/L,2024-03-10 10:00:00
          maximum,urea,30,mmol/L,2024-03-10 10:00:00
          maximum,creatinine,200,umol/L,2024-03-10 10:00:00
          maximum,albumin,15,g/L,2024-03-10 10:00:00
          maximum,hematocrit,0.65,L/L,2024-03-10 10:00:00
          maximum,wbc,1,10*9/L,2024-03-10 10:00:00
          maximum,arterial_ph,7.0,pH,2024-03-10 10:00:00
          maximum,arterial_pco2,70,mmHg,2024-03-10 10:00:00
          maximum,arterial_po2,130,mmHg,2024-03-10 10:00:00
          maximum,glucose,2,mmol/L,2024-03-10 10:00:00
          maximum,bilirubin,140,umol/L,2024-03-10 10:00:00
          twice,creatinine,200,umol/L,2024-03-10 10:00:00
          twice,creatinine,400,umol/L,2024-03-10 11:00:00
          too late,sodium,120,mmol/L,2024-03-10 13:00:00
      - input: ref('casemix__encounters')
        format: csv
        rows: |
          encounter_id,admitted_at
          maximum,2024-03-10 12:00:00
          twice,2024-03-10 12:00:00
          too late,2024-03-10 12:00:00
    expect:
      rows:
        - {encounter_id: maximum, laps: 231, creatinine_points: 7, urea_creatinine_ratio_points: 6}
        - {encounter_id: twice, laps: 7, creatinine_points: 7, urea_creatinine_ratio_points: 0}
        - {encounter_id: too late, laps: 0, creatinine_points: 0, urea_creatinine_ratio_points: 0}

  - name: pimr_takes_its_urgency_from_the_admission
    description: >
      The example in the discussion of van Walraven (2011). A patient who came for a hip replacement needs an emergency
      angioplasty, which counts as elective. Resuscitation is always emergent, and a later day does not count.
    model: int_casemix__index_procedures
    config: *on_request
    given:
      - input: ref('stg_casemix__procedures')
        format: csv
        rows: |
          encounter_id,code,code_system,is_principal,performed_at
          hip,1.VA.53.LA-PN,cci,true,2024-03-10 09:00:00
          hip,1.IJ.50.GQ-OA,cci,false,2024-03-10 20:00:00
          hip,1.HZ.30.JN,cci,false,2024-03-10 21:00:00
          hip,1.GZ.31.CA-ND,cci,false,2024-03-11 01:00:00
      - input: ref('casemix__encounters')
        rows: [{encounter_id: hip, admission_type: elective}]
    expect:
      rows:
        - {pimr_prefix: 1VA53, urgency: elective}
        - {pimr_prefix: 1IJ50, urgency: elective}
        - {pimr_prefix: 1HZ30, urgency: emergent}

  - name: pimr_gives_the_points_of_table_4
    description: The four procedures that van Walraven (2011) scores at either urgency. Points are summed, each once.
    model: casemix__pimr
    config: *on_request
    given:
      - input: ref('int_casemix__index_procedures')
        format: csv
        rows: |
          encounter_id,pimr_prefix,urgency,clean_system,is_readable
          ventilation,1GZ31,emergent,cci,true
          ventilation,1GZ31,emergent,cci,true
          drainage,1HA52,elective,cci,true
          hip,1VA53,elective,cci,true
          amputation,1VC93,elective,cci,true
          three emergent,1HA52,emergent,cci,true
          three emergent,1VA53,emergent,cci,true
          three emergent,1VC93,emergent,cci,true
          elective ventilation,1GZ31,elective,cci,true
      - input: ref('stg_casemix__procedures')
        rows: [{encounter_id: hip}]
      - input: ref('casemix__encounters')
        format: csv
        rows: |
          encounter_id
          ventilation
          elective ventilation
          drainage
          hip
          amputation
          three emergent
          no procedure
    expect:
      format: csv
      rows: |
        encounter_id,pimr
        ventilation,5
        elective ventilation,2
        drainage,9
        hip,-4
        amputation,5
        three emergent,7
        no procedure,0

  - name: vital_signs_lose_their_artefacts
    description: >
      The cumulative perioperative model keeps heart rates from 40, and pressures from 40 over 28 that are 12 apart.
    model: int_casemix__lowest_vitals
    config: *on_request
    given:
      - input: ref('stg_casemix__vitals')
        format: csv
        rows: |
          surgery_id,measured_at,heart_rate,systolic,diastolic
          a,2024-03-10 10:00:00,40,40,28
          a,2024-03-10 10:01:00,39,39,27
          a,2024-03-10 10:02:00,80,40,27
          b,2024-03-10 10:00:00,80,120,60
          b,2024-03-10 10:01:00,80,61,50
      - input: ref('stg_casemix__surgeries')
        rows:
          - {surgery_id: a, started_at: "2024-03-10 09:00:00", ended_at: "2024-03-10 11:00:00"}
          - {surgery_id: b, started_at: "2024-03-10 09:00:00", ended_at: "2024-03-10 11:00:00"}
      - {input: ref('int_casemix__inputs'), rows: []}
    expect:
      rows:
        - {surgery_id: a, lowest_heart_rate: 40, lowest_mean_pressure: 32}
        - {surgery_id: b, lowest_heart_rate: 80, lowest_mean_pressure: 80}

  - name: surgical_apgar_runs_from_0_to_10
    description: Gawande's (2007) points at their cut points, as the cumulative perioperative model uses them.
    model: casemix__surgery_scores
    config: *on_request
    given:
      - input: ref('stg_casemix__surgeries')
        rows:
          - {surgery_id: best, blood_loss_ml: 100}
          - {surgery_id: middle, blood_loss_ml: 600}
          - {surgery_id: worst, blood_loss_ml: 1001}
      - input: ref('int_casemix__lowest_vitals')
        rows:
          - {surgery_id: best, lowest_mean_pressure: 70, lowest_heart_rate: 55}
          - {surgery_id: middle, lowest_mean_pressure: 54, lowest_heart_rate: 66}
          - {surgery_id: worst, lowest_mean_pressure: 39, lowest_heart_rate: 86}
      - {input: ref('casemix__encounters'), rows: []}
      - {input: ref('int_casemix__surgery_diagnoses'), rows: []}
      - {input: ref('int_casemix__surgery_procedures'), rows: []}
    expect:
      rows:
        - {surgery_id: best, surgical_apgar: 10}
        - {surgery_id: middle, surgical_apgar: 5}
        - {surgery_id: worst, surgical_apgar: 0}
