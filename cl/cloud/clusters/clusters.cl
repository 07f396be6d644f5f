// DBSCAN by union-find over the places of the tree's points. A work-item takes one point.
//
// Core points first link to a neighbour just before them in the tree's order. Every child of a node
// then learns whether all the core points below it share a root. A walk passes over the children
// that share its own, so the inside of a cluster costs next to nothing, however dense it is.

#include "cloud/clusters/join.cl"
#include "cloud/clusters/number.cl"
