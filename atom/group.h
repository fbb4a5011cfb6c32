// `groups` is null for the group of all particles, which then costs no memory traffic.
#pragma once
#define GROUP_PARAMETERS IN(int, groups) VAL(int, group)
#define IN_GROUP(i) (!groups || (groups[i] & group))
