// jemalloc reads this at start. With one arena, what one thread has freed serves the others, and
// what stays unused goes back to the system.
extern "C" {
const char* malloc_conf = "narenas:1,background_thread:true,dirty_decay_ms:1000";
}
