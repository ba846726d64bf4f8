"""`python -m slp_gui` opens the window."""

from slp_gui.ui.app import main

raise SystemExit(main())
