{{ config(enabled=casemix.is_enabled()) }}

-- Each distinct spelling of a code, and what is wrong with it.
with codes as (
    {% for table in casemix.code_shapes() %}
        {{ 'union all' if not loop.first }}
        select
            '{{ table }}' as source_table,
            spellings.*,
            spellings.clean_system in ({{ casemix.literals(casemix.code_shapes()[table]) }}) as is_known_system
        from ({{ casemix.distinct_codes(ref('stg_casemix__' ~ table), table) }}) as spellings
    {% endfor %}
),

diagnosis_codes as (
    select * from codes
    where source_table = 'diagnoses'
),

codes_with_a_group as (
    select distinct
        code_system,
        code
    from ({{ casemix.match_codes('diagnosis_codes', casemix.diagnosis_group_map(), []) }}) as matches
),

lengths as (
    {{ casemix.constant_rows({'characters': 'integer'}, [[3], [4]]) }}
),

-- Codes too short to decide a condition. E11 could be E11.2 or E11.9, which score differently, but every code under
-- I50 is heart failure.
{% set listed = casemix.code_lists(['charlson', 'elixhauser', 'infarction']) %}
vague_codes as (
    select distinct
        listed.code_system,
        substr(listed.prefix, 1, lengths.characters) as clean_code
    from {{ listed }} as listed
    inner join lengths on length(listed.prefix) > lengths.characters
    where listed.source <> 'local'
),

-- A spreadsheet turns 0389 into 389, which is a code too. The only sign is that, of many codes, none begins with 0.
icd9 as (
    select count(distinct clean_code) >= 200 and min(substr(clean_code, 1, 1)) <> '0' as has_lost_zeros
    from diagnosis_codes
    where clean_system = 'icd9cm' and is_readable
)

select
    codes.source_table,
    codes.code_system,
    codes.code,
    dense_rank() over (order by codes.clean_system, codes.clean_code) as code_number,
    case when codes.is_known_system then codes.clean_system end as known_system,
    case
        when not codes.is_known_system then 'unknown_code_system'
        when
            not codes.is_readable and codes.clean_system = 'icd9cm'
            and {{ casemix.matches('codes.code', '^ *[0-9]{1,2}([.][0-9]*)? *$') }}
            then 'code_too_short'
        when not codes.is_readable then 'code_does_not_fit_system'
        when codes.source_table = 'procedures' then null
        when
            icd9.has_lost_zeros and codes.clean_system = 'icd9cm'
            and {{ casemix.matches('codes.code', '^ *[0-9]{3,4} *$') }}
            then 'lost_leading_zeros'
        when codes_with_a_group.code is null then 'unknown_code'
        when vague_codes.clean_code is not null then 'code_lacks_detail'
    end as problem
from codes
cross join icd9
left join codes_with_a_group on {{ casemix.same_code('codes', 'codes_with_a_group') }}
left join vague_codes
    on
        codes.clean_code = vague_codes.clean_code
        and case when codes.clean_system = 'icd9cm' then 'icd9cm' else 'icd10' end = vague_codes.code_system
