{{ config(enabled=casemix.is_enabled()) }}

-- macros/scores/laps.sql adds up the points, which are in the seed casemix_point_bands.
{{ casemix.laps_at_admission(ref('stg_casemix__labs'), casemix.admission_windows(ref('casemix__encounters'))) }}
