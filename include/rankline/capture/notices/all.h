/* Every kind of notice, as RL_NOTICE(kind, key, harm, what happened, likely cause and advice). It
 * is included once for each definition of that macro. */
#include "database.h"
#include "text.h"

#include "events.h"

#include "etl.h"
#include "neutrino.h"
#include "uftrace.h"
