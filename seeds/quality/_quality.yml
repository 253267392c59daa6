version: 2

seeds:
  - name: casemix_problems
    description: >
      Every problem that casemix looks for in its inputs, with its severity and wording. The rules that find them are
      in models/quality, and docs/data-quality.md explains the choices.
    columns:
      - {name: source_tables, description: "The input tables that the row is for, with spaces between them."}
      - name: problem
        description: >
          The problem's name. unreadable_, placeholder_ or absent_ before the name of a column needs no rule of its own.
      - name: severity
        description: >
          error (a bad value makes a score or outcome null or unsafe, and counts towards the quality gate), warning
          (something is missing or odd) or info.
      - {name: description, description: The cause and the fix.}
