# Five simulated people throw darts at the bull: two sessions of 50 throws, one Motive CSV a throw.
# `motorskill demo dart` writes them into dart/.
#
# The planted cause (also in dart/truth.csv): the Index finger slips from 100 ms before release.
# Sideways, that decides x; as it bends, y. Nothing earlier affects the throw.
notebook: relevance
title: Darts
simulated: true

trials: dart/trials.csv
outcomes: [x, y]                  # metres to the right of the bull, and above it
target: {x: 0, y: 0}

event: {separate: [Dart, Index]}  # by 1 cm, which takes about 25 ms from the true release
window: 0.5                       # seconds, ending at the event
bins: 12
up: y

# A list within a list is the midpoint of its markers.
angles:
  shoulder:
    from: [[ShoulderFront, ShoulderBack], ShoulderFront, Shoulder]
    to: [Shoulder, [ElbowOut, ElbowIn], ElbowOut]
  elbow: [Shoulder, [ElbowOut, ElbowIn], [WristOut, WristIn]]
  wrist:
    from: [[ElbowOut, ElbowIn], [WristOut, WristIn], WristOut]
    to: [[WristOut, WristIn], Hand, WristOut]
  finger:
    from: [[WristOut, WristIn], Hand, WristOut]
    to: [Hand, Index, WristOut]

checks: [radial, angles]
hit_radius: 0.06                  # metres
