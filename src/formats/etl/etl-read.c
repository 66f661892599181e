#include "formats/reader.h"

static gboolean recognise(const RlInput *input)
{
    return FALSE;
}

const RlFormat rl_format_etl = {"etl", recognise, NULL, TRUE};
