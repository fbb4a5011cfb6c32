// Stops the run, for a fix.Alarm to explain. `alarm` is a count, and then IDs in pairs.
#pragma once

enum Limits { ALARM_ROOM = 64 };
#define ALARM_PARAMETERS OUT(int64, alarm) STATUS_PARAMETERS
#define RAISE_ALARM(first_id, second_id)                                           \
  do {                                                                             \
    const int slot_ = atomic_add_int((GLOBAL int *)alarm, 1);                      \
    if (slot_ < ALARM_ROOM) alarm[1 + 2 * slot_] = (first_id), alarm[2 + 2 * slot_] = (second_id); \
    HALT(FIX_ALARM);                                                               \
  } while (0)
