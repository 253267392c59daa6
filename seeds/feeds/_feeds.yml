version: 2

seeds:
  - name: casemix_feed_rules
    description: What the feed checks measure, and how far each measure may stray. docs/feeds.md gives the method.
    columns:
      - name: rule
        description: >
          The measure. measured and level stand for one of each for every lab test, and passed_through for one for every
          passed-through column.
      - name: input
        description: >
          It applies to the models that depend on this input. table.* is any of a table, outcome.x is the outcome x, and
          fit.x applies only before a fit.
      - name: scale
        description: >
          share, count (a mean number), level (a mean log), or counted: a share of stays, of which the rest are left out.
      - {name: cause, description: The row of casemix_feed_causes that a fault in it gives.}
      - name: baseline
        description: >
          all_peers, like_stays (the peers' stays of the same body system, service and urgency), or always (a sound feed
          gives 1).
      - name: own_tolerance
        description: >
          By what factor it may fall below the facility's own months: in odds for a share. 0 is for no such comparison,
          and a lab test may have its own in casemix_typical_results.
      - {name: peer_tolerance, description: "The same, against the baseline."}
      - {name: evidence, description: The log likelihood ratio that tells a difference from chance.}
      - {name: description, description: What it is.}

  - name: casemix_feed_causes
    description: Each value of ratio_status that names a broken feed.
    columns:
      - {name: cause, description: Its name.}
      - {name: place, description: "Where a month has several, the lowest is named, since it may explain the others."}
      - {name: spares_principal, description: Whether the check principal_diagnosis_only still counts its months.}
      - {name: description, description: The fault in plain words.}
      - {name: fix, description: What to do.}

  - name: casemix_typical_results
    description: >
      Model-labelled. A rough size for each lab test among adults on admission. Where two hospitals or months disagree,
      the one that is nearer to it is taken to have the right unit. No score uses it.
    columns:
      - {name: test, description: The test.}
      - {name: typical, description: Its usual size.}
      - {name: unit, description: The SI unit of that.}
      - {name: tolerance, description: "The factor by which case mix may move its geometric mean, short of a wrong unit."}
      - name: habit_tolerance
        description: >
          The factor by which habit may put the odds of ordering it below the peers'. Against a facility's own months it
          is four fifths of that.
