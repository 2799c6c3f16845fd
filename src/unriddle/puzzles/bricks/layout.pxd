from unriddle._native.native cimport i64, u8, u16, u32

# A brick's "node" is its number in order of height, from 1. The ground is node 0.

cdef struct Rod:
    u16 bottom
    u16 top
    u8 first  # cells are 16 * y + x
    u8 last
    u16 step

cdef struct RodNode:
    u16 parent
    u16 depth

cdef struct Box:
    i64 edge[4]  # x1, y1, x2, y2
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
    i64 edge[4]  # x1, y1, x2, y2
    Summit summit
    u32 parent
    u32 halves  # the first of two neighbours, or 0 in a leaf

cdef struct Node:
    u32 parent
    u32 jump
    u32 depth
    u32 falls  # until all have settled: the last node that listed this one as a support
    i64 supports_end

ctypedef Rod* Rods
ctypedef RodNode* RodNodes
ctypedef Box* Boxes
ctypedef Sortable* Sortables
ctypedef Summit* Summits
ctypedef Region* Regions
ctypedef Node* Nodes
