# Thirteen simulated people jump to a target height on three days, and are shown false feedback.
# `motorskill demo adaptation` writes the recordings. Heights are in % of each person's best jump.
notebook: modules
title: Adapting a jump to false feedback
simulated: true

trials: adaptation/trials.csv
outcomes: [height]              # the true height, not the one shown
target: {height: target}        # a column of the trial table
perturbation: perturbation      # what was added to the height shown
condition: feedback             # each condition gets its own model, and they are compared

up: z
event: {rise: Toe}              # take-off: the toe rises by 1 cm
window: 0.5                     # seconds, ending at take-off
angles:
  toe: {sagittal: [Toe, Ankle]}
  ankle: {sagittal: [Toe, Ankle, Knee]}
  knee: {sagittal: [Ankle, Knee, Hip]}
  hip: {sagittal: [Knee, Hip, Back]}
parabola: Back                  # the marker whose flight is the baseline
