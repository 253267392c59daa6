{# The columns of `table` whose values can be unreadable, each with what it should be and the fix. #}
{% macro fallible_columns(table) %}
    {% set columns = {} %}
    {% for name, column in casemix.contract()[table].columns.items() %}
        {% set spelling = '. Correct it, or map the spelling in casemix_values' %}
        {% if column.kind in ['date', 'timestamp'] %}
            {% do columns.update({name: 'a date that casemix can read. Write it as 2024-03-31, or set casemix_date_order or casemix_time_zone'}) %}
        {% elif column.kind in ['number', 'age', 'result'] %}
            {% set limits = ' from ' ~ column.range | join(' to ') if 'range' in column else '' %}
            {% do columns.update({name: 'a number' ~ limits ~ spelling ~ '; for 1,5 set casemix_decimal_mark'}) %}
        {% elif column.kind in ['choice', 'yes_no'] %}
            {% do columns.update({name: 'one of ' ~ column.get('choices', ['yes', 'no']) | join(', ') ~ spelling}) %}
        {% endif %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# What is switched off without each table, or column of it. #}
{% macro optional_inputs() %}
    {{ return({
        'encounters': {
            'patient_id': 'each stay is a patient of its own, with no earlier stays',
            'facility_id': 'hospitals cannot be compared',
            'admitted_at': 'LAPS is null and there is no lookback',
            'discharged_at': 'there are no ratios by period',
            'age_years': 'no shipped model can be fitted',
            'sex': 'models leave it out',
            'admission_type': 'models leave it and PIMR out',
            'service': 'models leave it out',
            'died_in_hospital': 'deaths in hospital cannot be counted',
            'death_date': 'there are no models of death within 30 days or more',
            'transferred_out': 'ratios cannot be shown without transfers',
        },
        'diagnoses': {
            'table': 'comorbidity scores and diagnosis groups are null',
            'is_principal': 'there are no diagnosis groups',
            'present_on_admission': 'complications count as comorbidities',
        },
        'procedures': {
            'table': 'PIMR is null',
            'performed_at': 'PIMR counts the procedures of every day',
        },
        'labs': {'table': 'LAPS is null and models leave it out'},
        'surgeries': {
            'table': 'there are no scores or models of surgery',
            'asa_class': 'S-MPM is null',
            'is_emergency': 'S-MPM is null',
            'blood_loss_ml': 'the surgical Apgar is null',
        },
        'vitals': {
            'table': 'the surgical Apgar is null',
            'heart_rate': 'the surgical Apgar is null',
            'systolic': 'the surgical Apgar is null',
            'diastolic': 'the surgical Apgar is null',
        },
    }) }}
{% endmacro %}
