{# Each of the staged `diagnoses` that counts, with each condition of `code_lists` that it gives. `codes` are their
   distinct_codes(). With a lookback over the `stays`, every diagnosis of an earlier stay counts too, since by now it
   is history. `counting` holds a public macro's options. #}
{% macro diagnosed_conditions(diagnoses, codes, code_lists, stays, counting={}) %}
    {%- set lookback_days = casemix.setting('lookback_days', counting.get('lookback_days')) %}
    with diagnosed as (
        select diagnosed.*, {{ casemix.is_counted('diagnosed', counting, 'diagnosed') }} as is_counted
        from ({{ casemix._with_conditions(diagnoses, codes, code_lists, 'diagnoses') }}) as diagnosed
    )

    select encounter_id, condition_id, weight, cancels, clean_system, clean_code, source, encounter_id as source_encounter_id
    from diagnosed
    where is_counted
    {%- if lookback_days %}
    union all
    select pairs.encounter_id, condition_id, weight, cancels, clean_system, clean_code, source, pairs.earlier_encounter_id
    from {{ casemix.earlier_stays(stays, lookback_days) }} as pairs
    inner join diagnosed on pairs.earlier_encounter_id = diagnosed.encounter_id
    {%- endif %}
{% endmacro %}


{# Each stay that has a diagnosis, and whether it can be scored: a code that cannot be read could be any condition.
   `codes` are the distinct_codes() with the missing ones. #}
{% macro diagnosed_stays(diagnoses, codes, stays, counting={}) %}
    {%- set lookback_days = casemix.setting('lookback_days', counting.get('lookback_days')) %}
    with faults as (
        select diagnoses.encounter_id, count(unread.code) as in_codes, count(diagnoses.unreadable_columns) as in_other_columns
        from {{ diagnoses }} as diagnoses
        left join (
            select code_system, code, count(case when is_missing then 1 end) > 0 as is_missing
            from {{ codes }} as codes
            where not is_readable
            group by code_system, code
        ) as unread on {{ casemix.same_code('diagnoses', 'unread') }}
        where diagnoses.encounter_id is not null and not coalesce(unread.is_missing, false)
        group by diagnoses.encounter_id
    )

    select faults.encounter_id, in_codes + in_other_columns = 0 {{ 'and history.encounter_id is null' if lookback_days }} as has_readable_diagnoses
    from faults
    {%- if lookback_days %}
    left join (
        select distinct pairs.encounter_id
        from {{ casemix.earlier_stays(stays, lookback_days) }} as pairs
        inner join faults as earlier on pairs.earlier_encounter_id = earlier.encounter_id
        where earlier.in_codes > 0
    ) as history on faults.encounter_id = history.encounter_id
    {%- endif %}
{% endmacro %}


{# diagnosed_conditions() of the package's own diagnoses and procedures, for the `code_sets` of some indices or of all. #}
{% macro staged_conditions(code_sets=none, diagnosis_codes=none) -%}
    {%- set diagnoses, procedures = ref('casemix', 'stg_casemix__diagnoses'), ref('casemix', 'stg_casemix__procedures') %}
    {%- set diagnosis_codes = diagnosis_codes or '(' ~ casemix.distinct_codes(diagnoses, 'diagnoses') ~ ')' -%}
    (
        with index_codes as (
            select * from {{ casemix.code_lists(code_sets) }} as lists
            where code_set in (select weights.code_set from {{ casemix.index_weights() }} as weights)
        ),

        procedure_codes as ({{ casemix.distinct_codes(procedures, 'procedures') }})

        select encounter_id, condition_id, weight, cancels, clean_system, clean_code, source, source_encounter_id
        from ({{ casemix.diagnosed_conditions(diagnoses, diagnosis_codes, 'index_codes', ref('casemix', 'casemix__encounters')) }}) as diagnosed
        union all
        select encounter_id, condition_id, weight, cancels, clean_system, clean_code, source, encounter_id as source_encounter_id
        from ({{ casemix._with_conditions(procedures, 'procedure_codes', 'index_codes', 'procedures') }}) as performed
    )
{%- endmacro %}


{# Each of `rows` with each condition that its code gives, and each milder one that it cancels.
   The left joins, the `<>` and the `case` keep PostgreSQL from expecting one row, and planning loops that take minutes. #}
{% macro _with_conditions(rows, codes, code_lists, table) %}
    {%- set columns = ['condition_id', 'weight', 'cancels', 'source', 'count_principal', 'count_complications'] %}
    with rules as (select * from {{ casemix.condition_rules() }} as condition_rules),

    prefixes_and_conditions as (
        select
            lists.code_system,
            lists.prefix,
            affected.condition_id,
            lists.weight,
            case when affected.category = lists.category then 0 else 1 end as cancels,
            lists.source,
            coalesce(lists.count_principal, rules.count_principal) as count_principal,
            coalesce(lists.count_complications, rules.count_complications) as count_complications
        from {{ code_lists }} as lists
        left join rules on lists.code_set = rules.code_set and lists.category = rules.category
        left join rules as affected
            on lists.code_set = affected.code_set
            and lists.category in (affected.category, affected.replaced_by, affected.then_replaced_by)
        where lists.applies_to <> '{{ 'procedures' if table == 'diagnoses' else 'diagnoses' }}'
    ),

    listed as ({{ casemix.match_codes(codes, 'prefixes_and_conditions', columns) }})

    select coded.*, listed.clean_system, listed.clean_code, listed.{{ columns | join(', listed.') }}
    from {{ rows }} as coded
    inner join listed on coded.code = listed.code and case when coded.code_system = listed.code_system then true end
    {{ 'where coded.code in (select wanted.code from listed as wanted)' if casemix.dialect().get('filters_before_joins') }}
{% endmacro %}
