; Each case gets those of these lines whose function it names.
declare i64 @lw_global_id(i32)
declare i64 @lw_local_size(i32)
declare i32 @lw_global_id.32(i32)
declare i32 @lw_local_id.32(i32)
declare i32 @lw_lane()
declare i32 @lw_is_constant(double)
declare void @lw_barrier()
declare i32 @lw_ballot(i32)
