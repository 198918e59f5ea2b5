/* The nearest centre of each point. Features are stored one after the other, for coalesced loads. */
kernel void kmeans(global int *membership, global const float *features, global const float *centres, int points,
                   int clusters, int dimensions)
{
    unsigned int point = get_global_id(0);
    if (point < points) {
        int nearest = 0;
        float least = FLT_MAX;
        for (int cluster = 0; cluster < clusters; cluster++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float difference = features[d * points + point] - centres[cluster * dimensions + d];
                distance += difference * difference;
            }
            if (distance < least) {
                least = distance;
                nearest = cluster;
            }
        }
        membership[point] = nearest;
    }
}
