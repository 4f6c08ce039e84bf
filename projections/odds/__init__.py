"""The chances of illness and death on a road. Every rule is played by `decide`; none is here.

From the question down to the dice:

- `chances` answers a question about a road, which `routes` has read.
- `plans` says which journeys that takes, and `method` whether each is weighed or sampled, by the
  count in `work`.
- `journeys` goes down the road day by day, and adds what it meets to a `tally`.
- `stretches` takes one of the `travellers` through half a day.
- `branching` plays one dusk, dawn or timer.
- `merging` makes equal the states that will fare alike, as far as the rules' `traits` allow.
"""
