"""From a snapshot and a request to a plan. A planner checks nothing: the rules do."""
