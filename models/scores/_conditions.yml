version: 2

models:
  - name: casemix__charlson
    description: >
      One row per stay: the Charlson index, and a flag for each condition by Quan's codes. Null for a stay with no
      diagnoses yet, or with one that cannot be read.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - name: charlson_index
        data_type: integer
        description: >
          The Charlson index: Quan's codes, the weights of 1987, no age points.
      - {name: charlson_quan, data_type: integer, description: The Charlson index with Quan's weights of 2011.}
      - {name: charlson_deyo, data_type: integer, description: "As charlson_index, with Deyo's list for ICD-9 codes."}
      - {name: myocardial_infarction, data_type: integer, description: 1 with myocardial infarction.}
      - {name: heart_failure, data_type: integer, description: 1 with heart failure.}
      - {name: peripheral_vascular_disease, data_type: integer, description: 1 with peripheral vascular disease.}
      - {name: cerebrovascular_disease, data_type: integer, description: 1 with cerebrovascular disease.}
      - {name: dementia, data_type: integer, description: 1 with dementia.}
      - {name: chronic_pulmonary_disease, data_type: integer, description: 1 with chronic pulmonary disease.}
      - {name: rheumatic_disease, data_type: integer, description: 1 with rheumatic disease.}
      - {name: peptic_ulcer, data_type: integer, description: 1 with peptic ulcer.}
      - name: mild_liver_disease
        data_type: integer
        description: >
          1 with mild liver disease and without severe liver disease.
      - name: uncomplicated_diabetes
        data_type: integer
        description: >
          1 with uncomplicated diabetes and without complicated diabetes.
      - {name: complicated_diabetes, data_type: integer, description: 1 with complicated diabetes.}
      - {name: hemiplegia, data_type: integer, description: 1 with hemiplegia.}
      - {name: renal_disease, data_type: integer, description: 1 with renal disease.}
      - {name: cancer, data_type: integer, description: 1 with cancer and without metastatic cancer.}
      - {name: severe_liver_disease, data_type: integer, description: 1 with severe liver disease.}
      - {name: metastatic_cancer, data_type: integer, description: 1 with metastatic cancer.}
      - {name: aids, data_type: integer, description: 1 with AIDS or HIV.}
      - {name: age_points, data_type: integer, description: "Charlson's points for age: 1 at 50, up to 4 at 80."}

  - name: casemix__elixhauser
    description: >
      One row per stay: the Elixhauser scores, and a flag for each condition by Quan's codes. Null for a stay with no
      diagnoses yet, or with one that cannot be read.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - name: elixhauser_van_walraven
        data_type: integer
        description: >
          The Elixhauser score with van Walraven's weights. It may be negative.
      - name: elixhauser_swiss
        data_type: integer
        description: >
          The Elixhauser score with the Swiss weights. It may be negative.
      - {name: elixhauser_count, data_type: integer, description: The number of Elixhauser conditions.}
      - {name: heart_failure, data_type: integer, description: 1 with heart failure.}
      - {name: arrhythmia, data_type: integer, description: 1 with arrhythmia.}
      - {name: valvular_disease, data_type: integer, description: 1 with valvular disease.}
      - {name: pulmonary_circulation_disorder, data_type: integer, description: 1 with pulmonary circulation disorder.}
      - {name: peripheral_vascular_disease, data_type: integer, description: 1 with peripheral vascular disease.}
      - name: uncomplicated_hypertension
        data_type: integer
        description: >
          1 with uncomplicated hypertension and without complicated hypertension.
      - {name: complicated_hypertension, data_type: integer, description: 1 with complicated hypertension.}
      - {name: paralysis, data_type: integer, description: 1 with paralysis.}
      - {name: other_neurological_disorder, data_type: integer, description: 1 with other neurological disorder.}
      - {name: chronic_pulmonary_disease, data_type: integer, description: 1 with chronic pulmonary disease.}
      - name: uncomplicated_diabetes
        data_type: integer
        description: >
          1 with uncomplicated diabetes and without complicated diabetes.
      - {name: complicated_diabetes, data_type: integer, description: 1 with complicated diabetes.}
      - {name: hypothyroidism, data_type: integer, description: 1 with hypothyroidism.}
      - {name: renal_failure, data_type: integer, description: 1 with renal failure.}
      - {name: liver_disease, data_type: integer, description: 1 with liver disease.}
      - {name: peptic_ulcer, data_type: integer, description: 1 with peptic ulcer.}
      - {name: aids, data_type: integer, description: 1 with AIDS or HIV.}
      - {name: lymphoma, data_type: integer, description: 1 with lymphoma.}
      - {name: metastatic_cancer, data_type: integer, description: 1 with metastatic cancer.}
      - {name: solid_tumour, data_type: integer, description: 1 with solid tumour and without metastatic cancer.}
      - {name: rheumatic_disease, data_type: integer, description: 1 with rheumatic disease.}
      - {name: coagulopathy, data_type: integer, description: 1 with coagulopathy.}
      - {name: obesity, data_type: integer, description: 1 with obesity.}
      - {name: weight_loss, data_type: integer, description: 1 with weight loss.}
      - {name: fluid_electrolyte_disorder, data_type: integer, description: 1 with fluid electrolyte disorder.}
      - {name: blood_loss_anaemia, data_type: integer, description: 1 with blood loss anaemia.}
      - {name: deficiency_anaemia, data_type: integer, description: 1 with deficiency anaemia.}
      - {name: alcohol_abuse, data_type: integer, description: 1 with alcohol abuse.}
      - {name: drug_abuse, data_type: integer, description: 1 with drug abuse.}
      - {name: psychosis, data_type: integer, description: 1 with psychosis.}
      - {name: depression, data_type: integer, description: 1 with depression.}

  - name: casemix__pediatric
    description: >
      One row per stay, at any age: a flag for each of the 37 model-labelled pediatric groups. Null for a stay with no
      diagnoses yet, or with one that cannot be read.
    config:
      tags: [casemix_patient_level]
      contract: {enforced: true}
    columns:
      - {name: encounter_id, data_type: string, description: The stay.}
      - {name: pediatric_count, data_type: integer, description: The number of groups.}
      - {name: brain_cancer, data_type: integer, description: 1 with brain cancer.}
      - {name: diabetes_insipidus, data_type: integer, description: 1 with diabetes insipidus.}
      - {name: asphyxia, data_type: integer, description: 1 with asphyxia.}
      - {name: shock, data_type: integer, description: 1 with shock.}
      - {name: leukaemia, data_type: integer, description: 1 with leukaemia.}
      - {name: heart_failure, data_type: integer, description: 1 with heart failure.}
      - {name: feeding_problem, data_type: integer, description: 1 with feeding problem.}
      - {name: aspiration_pneumonitis, data_type: integer, description: 1 with aspiration pneumonitis.}
      - {name: stroke, data_type: integer, description: 1 with stroke.}
      - {name: candidiasis, data_type: integer, description: 1 with candidiasis.}
      - {name: head_injury, data_type: integer, description: 1 with head injury.}
      - {name: acidosis, data_type: integer, description: 1 with acidosis.}
      - {name: hypertension, data_type: integer, description: 1 with hypertension.}
      - {name: respiratory_failure, data_type: integer, description: 1 with respiratory failure.}
      - {name: lung_contusion, data_type: integer, description: 1 with lung contusion.}
      - {name: septicaemia, data_type: integer, description: 1 with septicaemia.}
      - {name: ventricular_septal_defect, data_type: integer, description: 1 with ventricular septal defect.}
      - {name: congenital_subaortic_stenosis, data_type: integer, description: 1 with congenital subaortic stenosis.}
      - {name: arrhythmia, data_type: integer, description: 1 with arrhythmia.}
      - {name: coagulopathy, data_type: integer, description: 1 with coagulopathy.}
      - {name: agranulocytosis, data_type: integer, description: 1 with agranulocytosis.}
      - {name: fever, data_type: integer, description: 1 with fever.}
      - {name: hydrocephalus, data_type: integer, description: 1 with hydrocephalus.}
      - {name: pneumonia, data_type: integer, description: 1 with pneumonia.}
      - {name: femur_fracture, data_type: integer, description: 1 with femur fracture.}
      - {name: seizure_or_epilepsy, data_type: integer, description: 1 with seizure or epilepsy.}
      - {name: developmental_delay, data_type: integer, description: 1 with developmental delay.}
      - {name: cerebral_palsy, data_type: integer, description: 1 with cerebral palsy.}
      - {name: urinary_tract_infection, data_type: integer, description: 1 with urinary tract infection.}
      - {name: pleural_effusion, data_type: integer, description: 1 with pleural effusion.}
      - {name: anaemia, data_type: integer, description: 1 with anaemia.}
      - {name: oesophagitis, data_type: integer, description: 1 with oesophagitis.}
      - {name: acute_renal_failure, data_type: integer, description: 1 with acute renal failure.}
      - {name: gastroenteritis, data_type: integer, description: 1 with gastroenteritis.}
      - {name: otitis_media, data_type: integer, description: 1 with otitis media.}
      - {name: dehydration, data_type: integer, description: 1 with dehydration.}
      - {name: asthma, data_type: integer, description: 1 with asthma.}
