{{ config(enabled=casemix.is_enabled()) }}

-- How fully the stays and their diagnoses are recorded. The seed casemix_feed_rules describes each measure.
{% set categories = ['sex', 'race', 'admission_type', 'service'] %}
{% set measures = {} %}
{% for name in categories + [
    'age_years', 'discharge_date', 'possible', 'distinct_stays', 'not_doubled', 'followed_up',
    'coded', 'codes_whole', 'diagnosis_group', 'secondary_diagnoses', 'present_on_admission', 'procedures_linked',
    'laps_known',
] %}
    {% do measures.update({name: name}) %}
{% endfor %}
{% for name in casemix.passthrough_columns() %}
    {% do measures.update({'passthrough.' ~ name: 'passed_' ~ loop.index}) %}
{% endfor %}

with damaged as (
    select
        encounter_id,
        max(case when source_table = 'diagnoses' then 1 else 0 end) as in_diagnoses,
        max(case when source_table = 'procedures' then 1 else 0 end) as in_procedures,
        max(case when problem = 'repeated_stay' then 1 else 0 end) as is_copy
    from {{ ref('casemix__data_quality_rows') }}
    where problem in ('lost_leading_zeros', 'identifier_differs', 'identifiers_do_not_match', 'repeated_stay')
    group by encounter_id
),

-- A copy that was recognised as one is in no ratio, and is no fault.
stays as (
    select
        feed.*,
        features.discharge_date is not null as is_dated,
        count(features.discharge_date) over (partition by feed.facility_id) > 0 as facility_has_dates,
        features.died_in_hospital,
        features.unreadable_columns,
        features.is_impossible,
        features.age_years,
        features.diagnosis_group,
        features.charlson_index,
        features.laps,
        features.follow_up_ends,
        features.death_date = features.discharge_date and not coalesce(features.transferred_out, false)
            as died_that_day,
        features.follow_up_ends >= {{ casemix.dialect_sql('add_days', 'features.discharge_date', 30) }} as is_followed,
        features.died_on <= {{ casemix.dialect_sql('add_days', 'features.discharge_date', 30) }} as died_soon,
        {% for name in categories %}
            {{ casemix.one_if('features.' ~ name ~ ' is not null') }} as {{ name }},
        {% endfor %}
        {% for name in casemix.passthrough_columns() %}
            {% set text = casemix.cast_to('text', 'features.' ~ casemix.identifier(name)) %}
            {{ casemix.one_if(casemix.read_value('text', {'sql': text, 'type': 'text'}).value ~ ' is not null') }}
                as passed_{{ loop.index }},
        {% endfor %}
        contents.secondaries,
        contents.share_marked,
        damaged.in_diagnoses,
        damaged.in_procedures,
        -- Stays are often alike by chance if many share their dates, or without a time of day or a diagnosis.
        count(*) over (partition by feed.facility_id, features.admitted_at, features.discharged_at) <= case
            when features.age_years is null then 0
            when features.principal_code is not null and features.admitted_at < features.discharged_at then 30
            when features.admitted_at is not null and not features.admitted_at_is_date then 4
        end and feed.weight >= 0.01 as is_distinctive,
        count(*) over (
            partition by
                feed.facility_id, features.admitted_at, features.discharged_at, features.sex, features.laps,
                features.died_in_hospital, features.principal_code, contents.secondaries,
                {{ casemix.cast_to('integer', 'features.age_years * 1000') }}
        ) as copies
    from {{ ref('int_casemix__features') }} as features
    inner join {{ ref('int_casemix__feed_stays') }} as feed on features.encounter_id = feed.encounter_id
    inner join {{ ref('int_casemix__stay_contents') }} as contents on features.encounter_id = contents.encounter_id
    left join damaged on features.encounter_id = damaged.encounter_id
    where feed.has_ended and coalesce(damaged.is_copy, 0) = 0
),

doubled_months as (
    select
        facility_id,
        month_start
    from stays
    group by facility_id, month_start
    having
        max(mod(copies, 2)) = 0
        and count(case when copies = 2 then 1 end) >= greatest(10, sum(1e0 / copies))
),

{% set is_coded = 'stays.charlson_index is not null' %}
measured as (
    select
        stays.facility_id,
        stays.month_start,
        stays.among,
        stays.case_mix,
        stays.weight,
        {% for name in categories %}
            stays.{{ name }},
        {% endfor %}
        {% for name in casemix.passthrough_columns() %}
            stays.passed_{{ loop.index }},
        {% endfor %}
        {{ casemix.one_if('stays.age_years is not null') }} as age_years,
        {{ casemix.one_if('stays.is_dated', 'stays.facility_has_dates') }} as discharge_date,
        {{ casemix.one_if('not stays.is_impossible') }} as possible,
        case when stays.is_distinctive then 1e0 / stays.copies end as distinct_stays,
        {{ casemix.one_if('doubled_months.month_start is null') }} as not_doubled,
        {{ casemix.one_if('stays.follow_up_ends is not null') }} as followed_up,
        {{ casemix.one_if(is_coded) }} as coded,
        {{ casemix.one_if('coalesce(stays.in_diagnoses, 0) = 0', is_coded) }} as codes_whole,
        {{ casemix.one_if('stays.diagnosis_group is not null', is_coded) }} as diagnosis_group,
        case when {{ is_coded }} then stays.secondaries end as secondary_diagnoses,
        case when {{ is_coded }} then stays.share_marked end as present_on_admission,
        {{ casemix.one_if('coalesce(stays.in_procedures, 0) = 0') }} as procedures_linked,
        {{ casemix.one_if('stays.laps is not null') }} as laps_known,
        {{ casemix.one_if('stays.died_in_hospital is not null', casemix.is_present('encounters.died_in_hospital')) }}
            as outcome_known,
        {{ casemix.one_if('not ' ~ casemix.is_unreadable('stays', ['death_date'])) }} as death_date_readable,
        {{ casemix.one_if('not coalesce(stays.died_that_day, false)', 'not stays.died_in_hospital') }} as left_alive,
        {{ casemix.one_if('stays.died_soon', 'stays.is_followed and not stays.died_in_hospital') }}
            as deaths_after_discharge
    from stays
    left join doubled_months
        on stays.facility_id = doubled_months.facility_id and stays.month_start = doubled_months.month_start
),

by_risk as (
    {{ casemix.summed_measures('measured', measures) }}
),

survivors as (
    select * from measured
    where among = 'survivors'
),

-- Any stay without an outcome may be a death, however low its risk.
by_stay as (
    {{ casemix.summed_measures('survivors', {
        'outcome_known': 'outcome_known',
        'most_outcomes_known': 'outcome_known',
        'death_date_readable': 'death_date_readable',
        'left_alive': 'left_alive',
        'deaths_after_discharge': 'deaths_after_discharge',
    }, weight='1') }}
),

usual as (
    select avg(1e0 * charlson_index) as charlson_of_the_dead
    from {{ ref('int_casemix__features') }}
    where died_in_hospital
),

facility_rates as (
    select
        facility_id,
        avg(crude_risk) as death_rate
    from {{ ref('int_casemix__feed_stays') }}
    group by facility_id
)

-- A Charlson point is about 0.2 in log odds, and complications that pass as comorbidities about 0.3 in all.
-- A fit gives a blank category a weight of its own, which takes up much of the excess of those who have it.
select
    by_risk.*,
    by_risk.weight * case by_risk.measure
        when 'secondary_diagnoses'
            then 0.2 * coalesce(usual.charlson_of_the_dead, 2) * {{ casemix.share_of_expected('by_risk') }}
        when 'present_on_admission' then 0.3
        {% for name in categories %}
            when '{{ name }}' then case when by_risk.among = 'deaths' then 0.65 else 0.5 end
        {% endfor %}
        else 1
    end as effect
from by_risk
cross join usual

union all

select
    by_stay.*,
    by_stay.weight * case
        when by_stay.measure = 'deaths_after_discharge' then 0.5 else 1 / facility_rates.death_rate
    end as effect
from by_stay
inner join facility_rates on by_stay.facility_id = facility_rates.facility_id
