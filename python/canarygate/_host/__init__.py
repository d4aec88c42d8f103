"""The process in which a Python module runs. It decides nothing: all that the agent does goes to canarygate."""
