{{ config(enabled=casemix.is_enabled()) }}

-- The rows of each large table, counted by identifier and problem. That leaves about one row for each stay and table,
-- so the rules read this and not the tables.
with coded as (
    {% for table in casemix.code_shapes() %}
        {% set marked = 'supplied.present_on_admission' if table == 'diagnoses' else 'codes.code' %}
        {{ 'union all' if not loop.first }}
        select
            '{{ table }}' as source_table,
            supplied.encounter_id,
            case when codes.code is null then 'missing_code' else codes.problem end as problem,
            case when codes.problem is not null then codes.known_system end as detail,
            case when codes.problem is not null then codes.code end as value,
            case when codes.code is not null then supplied.unreadable_columns end as unreadable_columns,
            count(*) as row_count,
            count(case when supplied.is_principal then codes.code_number end) as principal_count,
            count(
                case
                    when supplied.is_principal then null
                    {% if table == 'diagnoses' %}
                        when supplied.present_on_admission in ('N', 'U') then null
                    {% endif %}
                    else codes.code_number
                end
            ) as secondary_count,
            count(case when supplied.is_principal then null else {{ marked }} end) as marked_count,
            count(case when supplied.is_principal then null else codes.code_number end) as markable_count,
            min(case when supplied.is_principal then codes.code_number end) as first_principal,
            max(case when supplied.is_principal then codes.code_number end) as last_principal
        from {{ ref('stg_casemix__' ~ table) }} as supplied
        left join {{ ref('int_casemix__checked_codes') }} as codes
            on {{ casemix.same_code('supplied', 'codes') }} and codes.source_table = '{{ table }}'
        group by 2, 3, 4, 5, 6
    {% endfor %}
),

labs as (
    select
        encounter_id,
        case when encounter_id is null then patient_id end as patient_id,
        count(*) as row_count
    from {{ ref('stg_casemix__labs') }}
    group by 1, 2
),

vitals as (
    select
        readings.surgery_id,
        readings.unreadable_columns,
        case
            when readings.measured_at is null and not {{ casemix.is_unreadable('readings', ['measured_at']) }}
                then 'missing_measured_at'
        end as problem,
        count(*) as row_count
    from {{ ref('stg_casemix__vitals') }} as readings
    group by 1, 2, 3
),

uncoded as (
    select
        'labs' as source_table,
        case when patient_id is null then 'encounter_id' else 'patient_id' end as key_name,
        coalesce(encounter_id, patient_id) as key_value,
        {{ casemix.cast_to('text', 'null') }} as problem,
        {{ casemix.cast_to('text', 'null') }} as value,
        {{ casemix.cast_to('text', 'null') }} as unreadable_columns,
        row_count
    from labs

    union all

    select
        'surgeries' as source_table,
        'encounter_id' as key_name,
        encounter_id as key_value,
        case
            when started_at is null and not {{ casemix.is_unreadable('surgeries', ['started_at']) }}
                then 'missing_started_at'
            when ended_at < started_at then 'end_before_start'
        end as problem,
        surgery_id as value,
        unreadable_columns,
        1 as row_count
    from {{ ref('stg_casemix__surgeries') }} as surgeries

    union all

    select
        'vitals' as source_table,
        'encounter_id' as key_name,
        surgeries.encounter_id as key_value,
        vitals.problem,
        vitals.surgery_id as value,
        vitals.unreadable_columns,
        vitals.row_count
    from vitals
    left join {{ ref('stg_casemix__surgeries') }} as surgeries on vitals.surgery_id = surgeries.surgery_id
)

select
    source_table,
    'encounter_id' as key_name,
    encounter_id as key_value,
    problem,
    detail,
    value,
    unreadable_columns,
    row_count,
    principal_count,
    secondary_count,
    marked_count,
    markable_count,
    first_principal,
    last_principal
from coded

union all

select
    source_table,
    key_name,
    key_value,
    problem,
    null as detail,
    value,
    unreadable_columns,
    row_count,
    null as principal_count,
    null as secondary_count,
    null as marked_count,
    null as markable_count,
    null as first_principal,
    null as last_principal
from uncoded
