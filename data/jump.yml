# Five simulated people jump at a tape 0.3 m above their heads: two sessions of 50 jumps, one long
# wide CSV a session. `motorskill demo jump` writes them into jump/.
#
# The planted cause (also in jump/truth.csv): the arm swing varies from 200 ms before take-off. It moves
# both Wrists and Elbows, and with them the centre of mass. Nothing earlier affects the height.
notebook: relevance
title: Jumping to a height
simulated: true

trials: jump/trials.csv             # many rows name one file: the k-th take-off is the k-th row
outcomes: [height]
heights: {height: [LFoot, RFoot]}   # not in the table: it is how far these markers rise
target: {height: 0.3}

event: {rise: [LFoot, RFoot]}       # by 1 cm, which takes about 30 ms from the true take-off
window: 0.5                         # seconds, ending at the event
bins: 12
up: z

checks: [methods]
