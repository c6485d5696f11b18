# Simulated judo scenes, as many of each group and gender as in Kato and Yamagiwa (2022).
# The links between posture and throw are made up; judo/truth.csv lists them.
notebook: judo
title: Which judo throw is likely from which posture?
simulated: true

# One row for each throw that scored: its name, the 16 variables of the posture just before it,
# and the athlete, gender and match.
scenes: judo/scenes.csv
