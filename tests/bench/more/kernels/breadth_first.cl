typedef struct {
    int first_edge;
    int edge_count;
} Node;

/* One level of a breadth-first search: every node of the frontier marks its unvisited neighbours. */
kernel void breadth_first(global int *cost, global const Node *nodes, global const int *edges,
                          global const char *frontier, global const char *visited, int level, int node_count)
{
    int tid = get_global_id(0);
    if (tid < node_count && frontier[tid]) {
        for (int i = nodes[tid].first_edge; i < nodes[tid].first_edge + nodes[tid].edge_count; i++) {
            int neighbour = edges[i];
            if (!visited[neighbour])
                cost[neighbour] = level + 1;
        }
    }
}
