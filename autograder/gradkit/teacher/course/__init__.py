"""An nbgrader course: its notebooks, its gradebook, and `nbgrader autograde`."""
