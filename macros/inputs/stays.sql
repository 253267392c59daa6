{# The encounters `rows` of read_input(), with what only their other rows can tell: a hospital's other spellings,
   dates that were stored as midnight, stays that have not ended, and identifiers that stand for unknown patients. #}
{% macro clean_stays(rows, extras=[]) %}
    {%- set is_open -%}
        not supplied.died_in_hospital and supplied.discharged_at is null and facilities.dates_discharges
        and not {{ casemix.is_unreadable('supplied', ['discharged_at']) }} and not coalesce(supplied.transferred_out, false)
    {%- endset %}
    with supplied as ({{ rows }}),

    facilities as ({{ casemix._facilities('supplied') }}),

    untimed_days as ({{ casemix._untimed_days('supplied') }}),

    stand_ins as ({{ casemix._stand_in_patients('supplied') }})

    select
        {{ casemix.input_columns('encounters', 'supplied', {
            'patient_id': 'case when stand_ins.patient_id is null then supplied.patient_id end',
            'facility_id': "nullif(facilities.facility_id, '')",
            'admitted_at_is_date': 'supplied.admitted_at_is_date or untimed_days.midnight is not null',
            'died_in_hospital': 'case when ' ~ is_open ~ ' then null else supplied.died_in_hospital end',
            'placeholder_columns': "nullif(coalesce(supplied.placeholder_columns, ' ')"
                ~ " || case when stand_ins.patient_id is null then '' else 'patient_id ' end"
                ~ ' || case when ' ~ is_open ~ " then 'died_in_hospital ' else '' end, ' ')",
        }, extras) }}
    from supplied
    inner join facilities on coalesce(supplied.facility_id, '') = facilities.spelling
    left join untimed_days on facilities.spelling = untimed_days.spelling and supplied.admitted_at = untimed_days.midnight
    left join stand_ins on supplied.patient_id = stand_ins.patient_id
{% endmacro %}


{# clean_stays() of the `rows` that a public macro has read from `relation`, unless staging has cleaned them. #}
{% macro stays_of(relation, rows) %}
    {{ return(rows if casemix.is_built(relation) and 'unreadable_columns' in casemix.columns_of(relation) else casemix.clean_stays(rows)) }}
{% endmacro %}


{# What the spellings of one facility share. Between digits a separator may tell two apart: 1-11 is not 11-1. #}
{% macro facility_key(spelling) %}
    {% set marks = "[-_.,'’ \u00a0]+" %}
    {{ return(casemix.rewritten('lower(' ~ spelling ~ ')', [['([a-z])' ~ marks, '$1'], [marks ~ '([a-z])', '$1'], ['^0+([0-9]+)$', '$1']])) }}
{% endmacro %}


{# Each `spelling` of a facility, with the commonest one of that facility as `facility_id`.
   Where it `dates_discharges`, a stay without a discharge has not ended. That is not so if none of its many
   survivors has one, or if its dead lack one too: then the dates are lost, and leaving out the living would accuse it. #}
{% macro _facilities(stays) %}
    select
        spelling,
        first_value(spelling) over (
            partition by {{ casemix.facility_key('spelling') }}
            order by stays desc, case when spelling in (upper(spelling), lower(spelling)) then 2 else 1 end, {{ casemix.dialect_sql('md5', 'spelling') }}
            rows unbounded preceding
        ) as facility_id,
        case
            when undated_dead >= 2 and living >= 20 and 2e0 * undated_dead * living > 1e0 * undated_living * dead then false
            when living >= 10 then undated_living < living
            else sum(living - undated_living) over () > 0
        end as dates_discharges
    from (
        select
            coalesce(facility_id, '') as spelling,
            count(*) as stays,
            count(case when died_in_hospital then 1 end) as dead,
            count(case when died_in_hospital and discharged_at is null then 1 end) as undated_dead,
            count(case when not died_in_hospital then 1 end) as living,
            count(case when not died_in_hospital and discharged_at is null then 1 end) as undated_living
        from {{ stays }}
        group by coalesce(facility_id, '')
    ) as spellings
{% endmacro %}


{# The midnights at which a facility admits far more stays than chance would: those are dates, not times. #}
{% macro _untimed_days(stays) %}
    {%- set midnight = casemix.cast_to('timestamp', 'cast(admitted_at as date)') %}
    {%- set month = 'over (partition by spelling, ' ~ casemix.dialect_sql('period_start', 'month', 'midnight') ~ ')' %}
    select spelling, midnight
    from (
        select
            spelling,
            midnight,
            (at_midnight >= 2 and 2 * at_midnight > stays)
            or (sum(at_midnight) {{ month }} >= 2 and 5 * sum(at_midnight) {{ month }} > sum(stays) {{ month }})
            or sum(stays - at_midnight) over (partition by spelling) = 0 as is_untimed
        from (
            select
                coalesce(facility_id, '') as spelling,
                {{ midnight }} as midnight,
                count(*) as stays,
                count(case when admitted_at = {{ midnight }} then 1 end) as at_midnight
            from {{ stays }}
            where admitted_at is not null and not admitted_at_is_date
            group by coalesce(facility_id, ''), {{ midnight }}
        ) as days
    ) as rated_days
    where is_untimed
{% endmacro %}


{# Each patient_id that stands for unknown patients, who would otherwise share their history and their death.
   A word such as UNKNOWN says so itself. A number such as 0 may be real, and so needs a sign, but less than others. #}
{% macro _stand_in_patients(stays) %}
    {%- set word = casemix.matches('lower(patient_id)', '^(unk|unknown|none|missing|anon|anonymous|not.(known|stated|recorded)|[-?*_]+|xx+|-1|-9+)$') %}
    {%- set round_number = casemix.matches('patient_id', '^(0+|9+)$') %}
    select patient_id
    from (
        select
            patient_id,
            floor({{ casemix.birth_year('stays') }} / 5.0) as five_years_of_birth,
            case when died_in_hospital then cast(discharged_at as date) end as died_on,
            {#- Two stays overlap around a transfer, but three hardly ever do. #}
            cast(admitted_at as date) < cast(lag(discharged_at, 2) over (partition by patient_id order by admitted_at, discharged_at) as date)
                as is_third_at_once
        from {{ stays }} as stays
        where patient_id in (
            select patient_id from {{ stays }} group by patient_id having count(*) >= 10 or {{ word }} or {{ round_number }}
        )
    ) as suspects
    group by patient_id
    having {{ word }}
        or ({{ round_number }} and max(five_years_of_birth) - min(five_years_of_birth) >= 4)
        or count(distinct five_years_of_birth) >= 5
        or count(case when is_third_at_once then 1 end) >= 3
        or count(distinct died_on) >= 3
        or count(*) > 10000
{% endmacro %}


{# Give or take one. In a table without dates it is minus the age, which serves as well to tell people apart. #}
{% macro birth_year(stays) -%}
    floor(coalesce(
        extract(year from {{ stays }}.birth_date),
        coalesce(extract(year from coalesce({{ stays }}.admitted_at, {{ stays }}.discharged_at)), 0) - {{ stays }}.age_years
    ))
{%- endmacro %}


{# The day that places a stay in its facility's feed. #}
{% macro feed_date(stays) -%}
    cast(coalesce({{ stays }}.discharged_at, {{ stays }}.admitted_at) as date)
{%- endmacro %}
