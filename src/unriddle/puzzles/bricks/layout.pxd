from unriddle._native.native cimport i64, u16, u32

# A brick's "node" is its number in order of height, from 1. The ground is node 0.

cdef struct Rod:
    u32 cells  # a byte each for the first two and the last two; a cell is 16 * y + x
    u32 heights  # bottom | top << 16

cdef struct RodNode:
    u16 parent
    u16 depth

cdef struct Footprint:  # a rectangle of the floor, both ends included
    i64 x1
    i64 y1
    i64 x2
    i64 y2

cdef struct Box:
    Footprint base
    i64 z1
    i64 z2

cdef struct Sortable:
    i64 key
    u32 item  # a brick's place in the input, or a region

cdef struct Summit:  # the highest brick over a cell or region
    i64 top  # at rest
    i64 ceiling  # its top before the fall, which shows overlaps
    u32 node

cdef struct Region:
    Footprint bounds
    Summit summit
    u32 parent
    u32 halves  # the first of two neighbours, or 0 in a leaf

cdef struct Entry:  # a brick in a bucket
    i64 top
    i64 ceiling  # the highest, of this entry and all those below it
    u32 node
    u32 brick

cdef struct Bucket:  # its entries, the highest last
    Entry* first
    Entry* end

cdef struct Node:
    u32 parent
    u32 jump
    u32 depth
    u32 falls

ctypedef Rod* Rods
ctypedef RodNode* RodNodes
ctypedef Box* Boxes
ctypedef Sortable* Sortables
ctypedef Summit* Summits
ctypedef Region* Regions
ctypedef Entry* Entries
ctypedef Bucket* Buckets
ctypedef Node* Nodes

cdef inline Footprint union_of(Footprint a, Footprint b) noexcept nogil:
    return Footprint(min(a.x1, b.x1), min(a.y1, b.y1), max(a.x2, b.x2), max(a.y2, b.y2))

cdef inline double width_of(Footprint base) noexcept nogil:
    return base.x2 - base.x1 + 1

cdef inline double depth_of(Footprint base) noexcept nogil:
    return base.y2 - base.y1 + 1

cdef inline i64 edge_of(Boxes box, int edge) noexcept nogil:  # x1, y1, x2 or y2, by number
    return (<i64*>box)[edge]

cdef inline bint crosses(Footprint a, Footprint b) noexcept nogil:
    return (a.x1 <= b.x2) & (a.x2 >= b.x1) & (a.y1 <= b.y2) & (a.y2 >= b.y1)
