from casemix.cli import main

raise SystemExit(main())
