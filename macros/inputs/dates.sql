{# How each spelling of a date or time becomes ISO, in the order of applying: [pattern, replacement].
   The text is in lower case. `date_order` says which way round 03/04/2024 is. #}
{% macro _date_rewrites(date_order) %}
    {% set day, year, end = '([0-9]{1,2})', '([12][0-9]{3})', '($|[t:, ] *)' %}
    {% set month = '(' ~ casemix._month_names() | join('|') ~ ')[a-z]*' %}
    {{ return({
        'start_of_time': [casemix._dates_in_years('000[01]', '00000000|00010101'), '1800-01-01'],
        'end_of_time': [casemix._dates_in_years('[3-9][0-9]{3}', '99991231|99999999'), '2999-12-31'],
        'compact_seconds': ['^([0-9]{8})[t ]?([0-9]{2})([0-9]{2})([0-9]{2})', '$1 $2:$3:$4'],
        'compact_minutes': ['^([0-9]{8})[t ]?([0-9]{2})([0-9]{2})($|[-+z])', '$1 $2:$3$4'],
        'compact': ['^(19[0-9]{2}|20[0-9]{2})([01][0-9])([0-3][0-9])([.]0$)?', '$1-$2-$3'],
        'year_first': ['^' ~ year ~ '[/.]' ~ day ~ '[/.]' ~ day ~ end, '$1-$2-$3 '],
        'year_last': ['^' ~ day ~ '[-/.]' ~ day ~ '[-/.]' ~ year ~ end, '$3-$1-$2 ' if date_order == 'mdy' else '$3-$2-$1 '],
        'day_then_name': ['^' ~ day ~ '[-/. ]*' ~ month ~ '[-/., ]*' ~ year ~ end, '$3-$2-$1 '],
        'name_then_day': ['^' ~ month ~ '[-/. ]*' ~ day ~ '[-/, ]+' ~ year ~ end, '$3-$1-$2 '],
        'long_fraction': ['(:[0-9]{2})[.,]([0-9]{1,6})[0-9]*', '$1.$2'],
    }) }}
{% endmacro %}


{# A pattern for the dates of some `years` that not every warehouse can parse, with their `compact` forms. #}
{% macro _dates_in_years(years, compact) %}
    {% set forms = [
        years ~ '[-/.][0-9]{1,2}[-/.][0-9]{1,2}', '[0-9]{1,2}[-/. ]?([0-9]{1,2}[-/.]|[a-z]{3,9}[-/. ]?)' ~ years,
        '[a-z]{3,9} +[0-9]{1,2},? ' ~ years, '(' ~ compact ~ ')[0-9]*([.]0)?',
    ] %}
    {{ return('^(' ~ forms | join('|') ~ ')([t:, ].*)?$') }}
{% endmacro %}


{# Whether the column `name` of `alias` holds what a system writes for "no date": the start or end of its calendar.
   The years from 2100 to 2299 are real, since research data such as MIMIC are shifted there. #}
{% macro is_placeholder_date(alias, name) %}
    {% set as_day = 'cast(' ~ alias ~ '.{} as date)' %}
    {% set day = as_day.format(name) %}
    {% set anchor = {'arrived_at': 'admitted_at', 'admitted_at': 'discharged_at', 'discharged_at': 'admitted_at', 'death_date': 'admitted_at'}.get(name) %}
    {% if name == 'birth_date' %}
        {{ return(
            day ~ " not between date '1870-01-01' and date '2299-12-31' or " ~ day
            ~ " in (date '1899-12-30', date '1899-12-31', date '1900-01-01', date '1901-01-01')"
        ) }}
    {% endif %}
    {% set condition -%}
        {{ day }} not between date '1905-01-01' and date '2299-12-31'
        or {{ day }} in (date '1960-01-01', date '1969-12-31', date '1970-01-01')
        or {{ day }} between {{ casemix.dialect_sql('add_days', 'current_date', 3650) }} and date '2100-01-01'
        {%- if anchor %}
        {#- Beside a date of the same stay that has passed: a New Year's Day long before it, or an end still to come. #}
        or ({{ as_day.format(anchor) }} <= current_date and (
            ({{ day }} = {{ casemix.dialect_sql('period_start', 'year', day) }} and {{ casemix.dialect_sql('days_between', day, as_day.format(anchor)) }} > 3650)
            {{ 'or ' ~ day ~ ' > ' ~ casemix.dialect_sql('add_days', 'current_date', 1) if anchor == 'admitted_at' }}
        ))
        {%- endif %}
    {%- endset %}
    {{ return(condition) }}
{% endmacro %}


{% macro _month_names() %}
    {{ return(['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']) }}
{% endmacro %}


{% macro clock_patterns() %}
    {{ return({
        'iso': '^[12][0-9]{3}-[0-9]{1,2}-[0-9]{1,2}([ T]([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,6})?)?)?$',
        'meridiem': '[ \u202f]?[ap][.]?m[.]?',
        'offset': ' ?(z|utc|gmt|[-+](0[0-9]|1[0-4]):?([0-5][0-9])?)',
    }) }}
{% endmacro %}


{# The date and time `columns` of one table, each with what its values say of its spelling. #}
{% macro profiled_dates(table, rows, columns) %}
    {% set profiles = {} %}
    {% for name, column in columns.items() if column.type not in ['date', 'timestamp'] or column.get('value_map') %}
        {% set found = casemix._date_profile(rows, column) %}
        {% for kind, spelling in {'short_year': 'have a two-digit year', 'serial': 'are serial numbers, as a spreadsheet or SAS keeps them'}.items() if found[kind] * 2 > found.filled %}
            {% do casemix.fail(
                column.label ~ ': ' ~ found[kind] ~ ' dates ' ~ spelling ~ ', which can be read in several ways. '
                ~ 'Export them again in the format YYYY-MM-DD.'
            ) %}
        {% endfor %}
        {% do profiles.update({name: found}) %}
    {% endfor %}

    {% set rewrites = casemix._date_rewrites(casemix._date_order(table, profiles.values())) %}
    {% set profiled = {} %}
    {% for name, column in columns.items() %}
        {% set zoned = 1 if column.get('is_zoned') else 0 %}
        {% set found = profiles.get(name, {'filled': 1, 'offsets': zoned, 'least_offset': 0, 'most_offset': 0}) %}
        {% set needed = [] %}
        {% for rule, rewrite in rewrites.items() if found.get(rule) %}
            {% do needed.append(rewrite) %}
        {% endfor %}
        {% do profiled.update({name: dict(
            column,
            is_padded=found.get('padded'),
            rewrites=needed,
            has_month_names=found.get('day_then_name') or found.get('name_then_day'),
            has_meridiem=found.get('meridiem'),
            has_local_times=found.filled > found.offsets + found.get('digitless', 0),
            offsets=[found.least_offset, found.most_offset] if found.offsets else [],
        )}) %}
    {% endfor %}
    {{ return(profiled) }}
{% endmacro %}


{% macro _date_profile(rows, column) %}
    {% set clock = casemix.clock_patterns() %}
    {% set rewrites = casemix._date_rewrites(none) %}
    {% set past_twelve, up_to_twelve, year = '(1[3-9]|2[0-9]|3[01])', '(0?[1-9]|1[0-2])', '[-/.][12][0-9]{3}' %}
    {% set same_either_way = [] %}
    {% for number in range(1, 13) %}
        {% do same_either_way.append('0?' ~ number ~ '[-/.]0?' ~ number) %}
    {% endfor %}
    {% set patterns = dict(
        zip(rewrites, rewrites.values() | map('first')),
        day_first='^' ~ past_twelve ~ '[-/.]' ~ up_to_twelve ~ year,
        month_first='^' ~ up_to_twelve ~ '[-/.]' ~ past_twelve ~ year,
        either_way='^' ~ up_to_twelve ~ '[-/.]' ~ up_to_twelve ~ year,
        same_either_way='^(' ~ same_either_way | join('|') ~ ')' ~ year,
        short_year='^([0-9]{1,2}([-/.][0-9]{1,2}[-/.]|[- ]?[a-z]{3,9}[- ]?)|[a-z]{3,9} [0-9]{1,2},? )[0-9]{2}($|[ :t])',
        serial='^-?([0-9]{1,6}|[0-9]{9,10}|[0-9]{13})([.,][0-9]*)?$',
        meridiem='[0-9]' ~ clock.meridiem ~ '(' ~ clock.offset ~ ')?$',
        offsets=casemix._ends_in_offset(),
        digitless='^[^0-9]*$',
    ) %}
    {# ISO values are most of most columns, and one stands in for them all. #}
    {% set text = casemix.supplied_text(column) %}
    {{ return(casemix.profile_text(
        rows, 'case when ' ~ casemix.matches(text, clock.iso) ~ " then '2000-01-01' else " ~ text ~ ' end', patterns,
        {'least_offset': 'min(' ~ casemix._offset_minutes('spelling') ~ ')', 'most_offset': 'max(' ~ casemix._offset_minutes('spelling') ~ ')'}
    )) }}
{% endmacro %}


{% macro _date_order(table, profiles) %}
    {% set order = casemix.setting('date_order') %}
    {% if order is not none %}
        {% do casemix.require_known([order | lower], ['dmy', 'mdy'], 'casemix_date_order') %}
        {{ return(order | lower) }}
    {% endif %}
    {% set day_first, month_first = profiles | sum('day_first'), profiles | sum('month_first') %}
    {% set open = profiles | sum('either_way') - profiles | sum('same_either_way') %}
    {% set fix = ' casemix_date_order to dmy (day first) or mdy (month first).' %}
    {% if day_first and month_first %}
        {% do casemix.fail(
            table ~ ': ' ~ day_first ~ ' dates can only be day-first, and ' ~ month_first ~ ' only month-first. '
            ~ 'Export them all one way, or have the others counted as unreadable by setting' ~ fix
        ) %}
    {% elif open and not day_first and not month_first %}
        {% do casemix.fail(table ~ ': ' ~ open ~ ' dates could be day-first or month-first, as 03/04/2024 could. Set' ~ fix) %}
    {% endif %}
    {{ return('mdy' if month_first else 'dmy') }}
{% endmacro %}


{# Without casemix_time_zone each time is taken as written, so that a stay keeps its local day. That is right
   only if the profiled `columns` share a clock: all in UTC, or all local, with offsets that summer time explains. #}
{% macro require_one_clock(columns) %}
    {% set clocks = {} %}
    {% set offsets = [] %}
    {% for column in columns if 'offsets' in column %}
        {% do offsets.extend(column.offsets) %}
        {% if column.offsets == [0, 0] %}
            {% do clocks.setdefault('utc', column.label) %}
        {% endif %}
        {% if column.has_local_times or column.offsets | select | list %}
            {% do clocks.setdefault('local', column.label) %}
        {% endif %}
    {% endfor %}
    {% set problem = clocks.utc ~ ' has times in UTC, and ' ~ clocks.local ~ ' has local times or dates' if clocks | length > 1
        else 'the times carry the offsets of several time zones' if offsets and offsets | max - offsets | min > 60 %}
    {% if problem and casemix.setting('time_zone') is none %}
        {% do casemix.fail(
            problem ~ '. Set casemix_time_zone to the zone of the hospitals, such as America/Toronto, '
            ~ 'or to as_written if every time is already local.'
        ) %}
    {% endif %}
{% endmacro %}


{# Trimmed lower-case `text` of a profiled column, in ISO but for any AM, PM or offset. #}
{% macro iso_spelling(text, column) %}
    {% set iso = namespace(sql=casemix.rewritten(text, column.rewrites)) %}
    {% for name in casemix._month_names() if column.has_month_names %}
        {% set iso.sql = 'replace(' ~ iso.sql ~ ", '-" ~ name ~ "-', '-" ~ loop.index ~ "-')" %}
    {% endfor %}
    {{ return('trim(' ~ iso.sql ~ ')' if column.rewrites else text) }}
{% endmacro %}


{# The date or timestamp (`kind`) of an iso_spelling(), or null. #}
{% macro parse_moment(text, column, kind) %}
    {% set clock = casemix.clock_patterns() %}
    {% set bare = text %}
    {% if column.has_meridiem or column.offsets %}
        {% set bare = casemix.replace_matches(text, '(:[0-9]{2}([.][0-9]+)?)(' ~ clock.meridiem ~ ')?(' ~ clock.offset ~ ')?$', '$1') %}
    {% endif %}
    {# Each warehouse would cast more than ISO, and each in its own way. #}
    {% set bare = 'upper(' ~ bare ~ ')' %}
    {% set written = 'case when ' ~ casemix.matches(bare, clock.iso) ~ ' then ' ~ casemix.dialect_sql('try_timestamp', bare) ~ ' end' %}
    {% if column.has_meridiem %}
        {% set hours -%}
            case
                when {{ casemix.matches(text, '[ t]12:[0-9:.]+[ \u202f]?a') }} then -12
                when {{ casemix.matches(text, '[ t](0?[0-9]|1[01]):[0-9:.]+[ \u202f]?p') }} then 12
                else 0
            end
        {%- endset %}
        {% set written = casemix.dialect_sql('add_seconds', written, '3600 * ' ~ hours) %}
    {% endif %}
    {{ return(casemix.local_moment(written, casemix._offset_minutes(text) if column.offsets else none, kind)) }}
{% endmacro %}


{# The timestamp `written`, which is `offset` minutes ahead of UTC, in casemix_time_zone. With a null offset it is
   local already. So is a date stored as midnight, which converting could move to the day before. #}
{% macro local_moment(written, offset, kind) %}
    {% set zone = casemix.setting('time_zone') %}
    {% if zone in [none, 'as_written'] or offset is none %}
        {{ return(casemix.cast_to(kind, written)) }}
    {% elif zone != 'UTC' and not ('/' in zone | string and zone in modules.pytz.all_timezones_set) %}
        {% do casemix.fail('casemix_time_zone: "' ~ zone ~ '" is not known. Give a name such as America/Toronto, or UTC, or as_written.') %}
    {% endif %}
    {% set utc = casemix.dialect_sql('add_seconds', written, '-60 * ' ~ offset) %}
    {% set local = 'coalesce(' ~ casemix.dialect_sql('from_utc', utc, casemix.literal(zone)) ~ ', ' ~ written ~ ')' %}
    {% if kind == 'date' %}
        {% set midnight = casemix.cast_to('timestamp', casemix.cast_to('date', written)) %}
        {% set local = 'case when ' ~ written ~ ' = ' ~ midnight ~ ' then ' ~ written ~ ' else ' ~ local ~ ' end' %}
    {% endif %}
    {{ return(casemix.cast_to(kind, local)) }}
{% endmacro %}


{# Only a time has an offset: 2024-01-02 does not end in one. #}
{% macro _ends_in_offset() %}
    {% set clock = casemix.clock_patterns() %}
    {{ return('(:[0-9]{2}([.,][0-9]+)?(' ~ clock.meridiem ~ ')?|[0-9]{8}[t ]?[0-9]{4,6})' ~ clock.offset ~ '$') }}
{% endmacro %}


{# The sign applies to hours and minutes alike. The 0 that is added stands in for minutes that are left out. #}
{% macro _offset_minutes(text) -%}
    {%- set parts = '^.*([-+])([0-9]{2}):?([0-9]{2})?$' -%}
    case
        when not {{ casemix.matches(text, casemix._ends_in_offset()) }} then null
        when {{ casemix.matches(text, '[a-z]$') }} then 0
        else {{ casemix.cast_to('integer', casemix.replace_matches(text, parts, '$1$2')) }} * 60
            + {{ casemix.cast_to('integer', casemix.replace_matches(text, parts, '$1$3') ~ " || '0'") }} / 10.0
    end
{%- endmacro %}
