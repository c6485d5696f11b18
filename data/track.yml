# A simulated learner's three attempts at the cascade. For your own clip, run: motorskill track clip.mp4
notebook: track
title: Juggling practice
simulated: true
video: track/practice.mp4  # or ball tracks: CSV, MOT text or motion capture
pose: no                   # the drawn figure needs none, so nothing is downloaded
# balls: 3                 # worked out unless given
# annotate: true           # also write annotated.mp4
