/* Forces between atoms, from neighbour lists and with a cutoff. */
kernel void lennard_jones(global float4 *force, global const float4 *position, global const int *neighbours,
                          int neighbour_count, float cutoff_squared, float repulsion, float attraction, int atoms)
{
    uint atom = get_global_id(0);
    float4 here = position[atom];
    float4 total = (float4)(0.0f);
    int j = 0;
    while (j < neighbour_count) {
        float4 other = position[neighbours[j * atoms + atom]];
        float dx = here.x - other.x;
        float dy = here.y - other.y;
        float dz = here.z - other.z;
        float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 < cutoff_squared) {
            float r2_inverse = 1.0f / r2;
            float r6_inverse = r2_inverse * r2_inverse * r2_inverse;
            float strength = r2_inverse * r6_inverse * (repulsion * r6_inverse - attraction);
            total.x += dx * strength;
            total.y += dy * strength;
            total.z += dz * strength;
        }
        j++;
    }
    force[atom] = total;
}
