{{ config(enabled=casemix.is_enabled()) }}

-- Which charts come first? The least expected deaths at the hospitals that are flagged high. This lists patients.
select
    deaths.model_name,
    deaths.facility_id,
    deaths.encounter_id,
    deaths.discharge_date,
    deaths.diagnosis_group,
    deaths.predicted_risk
from {{ ref('casemix__low_risk_deaths') }} as deaths
inner join {{ ref('casemix__facility_mortality') }} as facilities
    on deaths.model_name = facilities.model_name and deaths.facility_id = facilities.facility_id
where facilities.period_grain = 'all' and facilities.outlier = 'high'
order by deaths.model_name, deaths.facility_id, deaths.predicted_risk
