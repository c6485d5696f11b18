# Twenty beginners juggle for ten days, half of them after training in low gravity.
# Simulated: log performance = 2.2 + 0.6 Sequencing + 0.3 Prediction. Accuracy plays no part.
notebook: juggling
title: Learning to juggle
simulated: true

days: juggling/days.csv           # ready-made indices, for all days but one
sessions: juggling/sessions.csv   # that day's videos and XDF file
pose: no                          # the drawn figure needs none, so nothing is downloaded
test_days: [1, 5, 10]
