# What `Settling` shares with a floor. For each `next_box`, the floor calls `meet` with the bricks
# under it, and records what `land` returns.

from unriddle._native.native cimport i64, prefetch, u32
from unriddle.puzzles.bricks.layout cimport Boxes, Footprint, Sortables, Summit

cdef enum:
    BATCH_WORK = 1 << 21  # cells, entries or regions looked at
    BATCH_SUPPORTS = 1 << 14  # the last brick of a batch may add one for each other brick

cdef struct Fall:
    Boxes boxes
    i64 count
    Footprint floor
    double widths  # sums over the bricks. Floating point only chooses among exact routes
    double depths
    double areas
    Sortables order  # by node - 1; once a brick has settled, its key is its z

    u32 node  # the one that is falling, or fell last
    Summit under  # its `node` is the one with the highest ceiling
    u32 obstacle  # a node that the last one overlaps
    u32* listed_by  # by node, the last one that listed it as a support

    i64 work  # in this batch
    u32* supports  # of this batch
    i64 first  # the falling brick's are from here
    i64 listed  # to here
    i64 earlier  # the supports in earlier batches
    i64* supports_end  # by node, counting those

ctypedef Fall* Falls

cdef inline Boxes next_box(Falls fall) noexcept nogil:  # NULL at the end of a batch
    if (fall.node == fall.count or fall.obstacle or fall.work > BATCH_WORK
            or fall.listed > BATCH_SUPPORTS):
        return NULL
    if fall.node + 16 < fall.count:
        prefetch(fall.boxes + fall.order[fall.node + 16].item)
        prefetch(&fall.boxes[fall.order[fall.node + 16].item].z2)
    fall.node += 1
    fall.first, fall.under = fall.listed, Summit(0, 0, 0)
    return fall.boxes + fall.order[fall.node - 1].item

cdef inline void meet(Falls fall, Summit summit) noexcept nogil:
    if summit.ceiling > fall.under.ceiling:
        fall.under.ceiling, fall.under.node = summit.ceiling, summit.node
    if summit.top > fall.under.top:
        fall.under.top, fall.listed = summit.top, fall.first
    if summit.node and summit.top == fall.under.top and fall.listed_by[summit.node] != fall.node:
        fall.listed_by[summit.node] = fall.node
        fall.supports[fall.listed] = summit.node
        fall.listed += 1

cdef inline Summit land(Falls fall, Boxes box) noexcept nogil:
    if fall.under.ceiling >= box.z1:
        fall.obstacle = fall.under.node
    fall.order[fall.node - 1].key = fall.under.top + 1
    fall.supports_end[fall.node] = fall.earlier + fall.listed
    return Summit(fall.under.top + 1 + box.z2 - box.z1, box.z2, fall.node)
