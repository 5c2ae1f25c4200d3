"""Reading Office Open XML workbooks."""
