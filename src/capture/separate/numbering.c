/* Between the records of a file and those of the tracks that were inferred from it. */
#include <rankline/capture/separate.h>

guint32 rl_count_file_records(const RlCapture *capture, guint32 track)
{
    const RlCapture *recorded = capture->facts->recorded;
    return (recorded ? rl_capture_track(recorded, 0) : rl_capture_track(capture, track))->n_records;
}

static const RlRun *run_holding(const RlArray *runs, guint32 number)
{
    return &RL_ITEMS(runs, const RlRun)[rl_array_search(runs, sizeof(RlRun), number + 1) - 1];
}

guint32 rl_record_from_file(const RlCapture *capture, guint32 track, guint32 number)
{
    const RlArray *runs = &capture->facts->runs;
    if (!capture->facts->recorded)
        return number;
    const RlRun *run = run_holding(runs, number), *end = RL_ITEMS(runs, const RlRun) + runs->length;
    if (run->track == track)
        return run->record + (number - run->first);
    while (run < end && run->track != track)
        run++;
    return run < end ? run->record : rl_capture_track(capture, track)->n_records;
}

guint32 rl_record_number(const RlCapture *capture, guint32 track, guint32 record)
{
    const RlArray *runs = &capture->facts->runs;
    record = rl_record_to_source(capture, track, record);
    capture = capture->source ? capture->source : capture;
    if (!capture->facts->recorded)
        return record;
    const RlRun *run = runs->data;
    /* The last run belongs to no track. */
    for (const RlRun *last = run + runs->length - 1; run < last; run++)
        if (run->track == track && record < run->record + (run[1].first - run->first))
            return run->first + (MAX(record, run->record) - run->record);
    return record < rl_capture_track(capture, track)->n_records
               ? run->first
               : rl_count_file_records(capture, track);
}

RlCallRef rl_call_in_file(const RlCapture *capture, guint32 track, guint32 number)
{
    const RlCapture *recorded = capture->facts->recorded;
    if (!recorded)
        return rl_call_at_record(capture, track, number);
    const RlTrack *file = rl_capture_track(recorded, 0);
    if (rl_track_depth(file, number + 1) < rl_track_depth(file, number))
        number = rl_track_find_enter(file, number);
    track = run_holding(&capture->facts->runs, number)->track;
    return rl_call_at_record(capture, track, rl_record_from_file(capture, track, number));
}
