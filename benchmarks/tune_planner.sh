#!/bin/sh
# The commands that gave strategies/planner.py its weights. About five minutes of one core.
set -eu

start=single=1.6,pair=0.9,triple=0.6,run=1.05,long_run=0.18,high_single=0.9,top_single=1.6
start=$start,high_set=0.4,top_set=2.15,high_run=1.4,bomb=1.9,two=1,tempo=-0.4,late_tempo=1.05
start=$start,control=1.2,late_control=2.3,chop=1.1,lone_single=0.2,short_hand=0.6,lead_burden=1.05
start=$start,lead_low=1.5,lead_run=0.3,lead_size=0.5,lead_backed=1.2,lead_wins=0.4,lead_past=2.8
start=$start,lead_top=2.1,suit_tempo=1,suit_answers=0.8,spend_twos=2
northern=suit_tempo,suit_answers,spend_twos

tienlen tune "planner:$start" --free --hold $northern --step 0.1 --games 2M --seed 2
# With the first command's weights in the file:
tienlen tune planner:suit_tempo=1,suit_answers=0.8,spend_twos=2 --free --only $northern \
    --rules northern --games 300k --seed 3
