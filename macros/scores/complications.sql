{# Whether at most half of the facilities that code secondary diagnoses say which were present on admission.
   One that marks only its complications says so too. #}
{% macro lacks_present_on_admission() %}
    {% set contents = ref('casemix', 'int_casemix__stay_contents') %}
    {% set query %}
        select
            count(*) as coding,
            count(case when share > 0.005 then 1 end) as marking,
            {{ casemix.is_present('diagnoses') }} and not {{ casemix.is_present('diagnoses.present_on_admission') }} as has_no_column
        from (
            select avg(contents.share_marked) as share
            from {{ contents }} as contents
            inner join {{ ref('casemix', 'casemix__encounters') }} as encounters on contents.encounter_id = encounters.encounter_id
            where contents.share_marked is not null
            group by encounters.facility_id
        ) as facilities
    {% endset %}
    {% for row in casemix.query_rows_if_built(contents, query) %}
        {{ return(true if row.has_no_column else row.coding > 0 and 2 * row.marking <= row.coding) }}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{# The features that int_casemix__chronic_indices has a second form of, each with the name of its column there. #}
{% macro chronic_columns() %}
    {% set columns = {} %}
    {% set flags = casemix.wide_columns(['elixhauser']).flags | map('replace', '.', '_') | list %}
    {% for name in casemix.wide_columns(['charlson', 'charlson_deyo', 'elixhauser']).scores + flags %}
        {% do columns.update({name: 'casemix_chronic_' ~ name}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}
