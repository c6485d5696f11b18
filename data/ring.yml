# Five simulated people throw a ring underarm at a target 2 m away: three sessions of 100 throws,
# one TRC file a throw. `motorskill demo ring` writes them into ring/.
#
# The planted cause (also in ring/truth.csv): the Thumb slips from 150 ms before release. Sideways,
# that decides x; forwards, y. Nothing earlier affects the throw. The slips are larger in poor sessions.
notebook: relevance
title: Ring throwing
simulated: true

trials: ring/trials.csv
outcomes: [x, y]                  # metres to the right of the target, and beyond it
target: {x: 0, y: 0}
exclude: bounced                  # a ring that bounced says little about the throw

event: {separate: [Ring, Thumb]}  # by 1 cm, which takes about 25 ms from the true release
window: 0.5                       # seconds, ending at the event
bins: 12
up: z

side: hand                        # p02 throws left-handed, and is mirrored
lateral: x
mirror: [x]

checks: [learning_curve]
