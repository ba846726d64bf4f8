"""The script that is frozen. Both programs hold it, and each knows itself by its name."""

import sys
from pathlib import Path

if Path(sys.executable).stem.casefold() == "slp":
    from slp_gui.cli.main import main

    sys.exit(main())
else:
    from slp_gui.ui import app

    sys.exit(app.main())
