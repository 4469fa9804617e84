"""The kernels that consider every path.

`listing` walks the paths one by one, and `stop_order` orders the stops of a tour. `totals` counts
paths and finds the longest, in stages:

1. `prune` drops the cells that no path can use, and marks those that every path must;
2. `block` makes a graph of junctions and corridors of what lies between two such cells;
3. `plan` chooses the order in which to put that graph together, so that its frontier stays narrow;
4. `sweep` follows the plan, with a `table` of the ways in which paths can cross the frontier.
"""
