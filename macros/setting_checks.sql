{% macro _require_date(text, where) %}
    {% set parts = modules.re.fullmatch('([1-9][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])', text) %}
    {# A day past the end of its month runs on into the next. #}
    {% set first = parts and modules.datetime.date(parts[1] | int, parts[2] | int, 1) %}
    {% if not parts or (first + modules.datetime.timedelta(parts[3] | int - 1)).month != first.month %}
        {% do casemix.fail(where ~ ' must be a date that exists, written like 2024-12-31, not ' ~ text ~ '.') %}
    {% endif %}
{% endmacro %}


{# A table's name is pasted into SQL. If dbt builds that table, only ref() finds its schema and builds it first. #}
{% macro _require_ref(table, where) %}
    {% if modules.re.match('(ref|source) *[(]', table) %}
        {% do casemix.fail(where ~ ' needs braces and quotes: "{{ ' ~ table ~ ' }}".') %}
    {% endif %}
    {% set bare = modules.re.fullmatch('(?:[\\w/]+/)?(\\w+)(?:[.]csv)?', table) %}
    {% for node in (graph.get('nodes', {}).values() if bare else []) if node.name | lower == bare[1] | lower and node.relation_name %}
        {% do casemix.fail(
            where ~ ' names the ' ~ node.resource_type ~ ' ' ~ node.name ~ '. Use ref(): '
            ~ '"{{ ref(' ~ "'{}', '{}'".format(node.package_name, node.name) ~ ') }}".'
        ) %}
    {% endfor %}
{% endmacro %}


{# dbt ignores a var that is misspelt, or is under another project's name, and the default would apply in silence.
   var() cannot list the vars, but the project's config can. #}
{% macro _check_var_names() %}
    {% set project = adapter.config %}
    {% set names = project.cli_vars | list %}
    {% for name, value in project.vars.to_dict().items() %}
        {% if name == 'casemix' %}
            {% do names.extend(value) %}
            {# Here a setting that lacks its prefix can only be meant for us. #}
            {% do casemix.require_settings(value | select('in', casemix.defaults())) %}
        {% elif name in project.dependencies and value is mapping %}
            {% for hidden in value if (hidden | lower).startswith('casemix_') %}
                {% do casemix.fail(
                    'the var ' ~ hidden ~ ' is under ' ~ name ~ ', where the package cannot see it. Move it directly under vars.'
                ) %}
            {% endfor %}
        {% else %}
            {% do names.append(name) %}
        {% endif %}
    {% endfor %}
    {% set ours = [] %}
    {% for name in names if (name | lower).startswith('casemix') %}
        {% do ours.append(name) %}
    {% endfor %}
    {% do casemix.require_settings(ours) %}
{% endmacro %}


{# Refuses any of `names` that is no var of ours, and offers the one that has the most pairs of letters in common. #}
{% macro require_settings(names) %}
    {% set settings = casemix.defaults() %}
    {% for name in names | map('string') if not (name.startswith('casemix_') and name[8:] in settings) %}
        {% set pairs = casemix._letter_pairs(name | lower | replace('casemix_', '')) %}
        {% set alike = [] %}
        {% for setting in settings %}
            {% set others = casemix._letter_pairs(setting) %}
            {% do alike.append([2 * (pairs | select('in', others) | list | length) / (pairs + others) | length, setting]) %}
        {% endfor %}
        {% set likeness, closest = alike | max %}
        {% do casemix.fail(
            'casemix has no var ' ~ name ~ '. ' ~ (
                'Give --vars its settings without that heading.' if name == 'casemix'
                else 'Did you mean casemix_' ~ closest ~ '?' if likeness > 0.5
                else 'docs/settings.md lists those that it has.'
            )
        ) %}
    {% endfor %}
{% endmacro %}


{% macro _letter_pairs(word) %}
    {{ return(zip(' ' ~ word, word ~ ' ') | list) }}
{% endmacro %}
