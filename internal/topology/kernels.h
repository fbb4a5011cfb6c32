#include "dialect.h"
#include "alarm.h"
#include "box.h"
#include "packed.h"
#include "tally.h"

// As in links.go.
#define LINK_TYPE(head) (((head) & 0xffffff) - 1)
#define LINK_ROLE(head) ((head) >> 24)

#include "partners.h"
#include "bonded.h"
