// Next to no work, so that the benchmark can time a launch itself.

TASK_KERNEL void idle(global uchar* byte) {
    *byte = 0;
}
