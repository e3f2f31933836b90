-- Both tables keep their newest rows only, by id, so a step of the clock cannot empty or swell them.

-- A null is a reading that the host did not give.
CREATE TABLE samples (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  cpu_user_ratio REAL,
  cpu_system_ratio REAL,
  cpu_idle_ratio REAL,
  cpu_iowait_ratio REAL,
  cpu_steal_ratio REAL,
  context_switches_per_second REAL,
  runnable_tasks_per_cpu REAL,
  blocked_tasks REAL,
  memory_used_ratio REAL,
  swap_used_ratio REAL,
  swapped_pages_per_second REAL,
  page_faults_per_second REAL,
  major_faults_per_second REAL,
  disk_read_bytes_per_second REAL,
  disk_written_bytes_per_second REAL,
  disk_busy_ratio REAL,
  pressure_cpu_ratio REAL,
  pressure_memory_ratio REAL,
  pressure_io_ratio REAL,
  memory_available_bytes REAL,
  memory_total_bytes REAL,
  huge_pages_free_bytes REAL,
  state_disk_free_bytes REAL
);

CREATE TABLE probes (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  yardstick TEXT NOT NULL,  -- the tasks, the build and the CPU: only times from the same one can be compared
  small_seconds REAL NOT NULL,
  large_seconds REAL NOT NULL,
  cpu_seconds REAL NOT NULL,
  inputs BLOB NOT NULL  -- the model's readings from the three samples before, oldest first, as float32
);
