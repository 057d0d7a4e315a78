MOVES <- c(
  "grow_prune", "change", "redraw", "shift", "handover", "regroup",
  "swap_group", "informed_growth", "joint_leaves"
)
