name: macros_only
profile: integration
