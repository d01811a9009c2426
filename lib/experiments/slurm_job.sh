#!/bin/sh
# One job of an array. Arguments: the number of rows, the rows, and then the command.
count=$1
eval "row=\${$((SLURM_ARRAY_TASK_ID + 2))}"
shift $((count + 1))
# With exec, the SIGTERM of a pre-emption reaches the training, which saves a checkpoint.
exec "$@" --only="$row"
