import * as THREE from 'three';

const [floors, roomsAcross, roomSize, height, doorWidth] = [5, 10, 6, 3, 1.4];

/** Where to stand in the building, looking along -Z through a row of doorways. */
export const entrance = new THREE.Vector3(roomSize * 4.3, 1.6, roomSize * (roomsAcross - 0.2));

/** Storeys of furnished rooms, with a doorway in each inner wall: about 7,000 meshes. */
export function generateBuilding(): THREE.Group {
  const building = new THREE.Group();
  const paint = (color: THREE.ColorRepresentation) =>
    new THREE.MeshStandardMaterial({ color, roughness: 0.7 });
  const [plaster, concrete, wood] = [0xe6e0d4, 0x8d939c, 0x9c6b3f].map(paint);
  const glazes = [0xd9534f, 0x3d8bd4, 0x4caf7d, 0xe8b33c, 0x9266cc].map(paint);
  const box = new THREE.BoxGeometry();
  const ornaments = [
    new THREE.TorusKnotGeometry(0.2, 0.06, 48, 8),
    new THREE.SphereGeometry(0.25, 20, 12),
  ];

  function put(
    geometry: THREE.BufferGeometry,
    material: THREE.Material,
    x: number,
    y: number,
    z: number,
  ) {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.position.set(x, y, z);
    building.add(mesh);
    return mesh;
  }

  /** A wall from `start` to `end` along one axis, on the grid line `line` of the other. */
  function putWall(
    alongX: boolean,
    line: number,
    start: number,
    end: number,
    bottom: number,
    top: number,
  ) {
    const [middle, across, y] = [(start + end) / 2, line * roomSize, (bottom + top) / 2];
    const wall = alongX
      ? put(box, plaster, middle, y, across)
      : put(box, plaster, across, y, middle);
    wall.scale.set(alongX ? end - start : 0.2, top - bottom, alongX ? 0.2 : end - start);
  }

  function putWalls(alongX: boolean, line: number, y: number) {
    const side = roomsAcross * roomSize;
    if (line === 0 || line === roomsAcross) {
      putWall(alongX, line, 0, side, y, y + height);
      return;
    }
    putWall(alongX, line, 0, side, y + 2.2, y + height);
    for (let room = 0; room <= roomsAcross; room++) {
      const start = Math.max((room - 0.5) * roomSize + doorWidth / 2, 0);
      putWall(
        alongX,
        line,
        start,
        Math.min((room + 0.5) * roomSize - doorWidth / 2, side),
        y,
        y + 2.2,
      );
    }
  }

  function furnish(x: number, y: number, z: number, seed: number) {
    for (let corner = 0; corner < 4; corner++) {
      const [atX, atZ] = [x + (corner % 2 ? 1.8 : -1.8), z + (corner < 2 ? 1.8 : -1.8)];
      put(box, wood, atX, y + 0.35, atZ).scale.set(0.2, 0.7, 0.2);
      put(box, wood, atX, y + 0.73, atZ).scale.set(1.2, 0.06, 1.2);
      put(
        ornaments[(seed + corner) % 2],
        glazes[(seed + corner) % glazes.length],
        atX,
        y + 1.05,
        atZ,
      );
    }
  }

  const side = roomsAcross * roomSize;
  const slab = new THREE.PlaneGeometry(side, side);
  for (let floor = 0; floor <= floors; floor++) {
    const y = floor * height;
    put(slab, concrete, side / 2, y, side / 2).rotateX(-Math.PI / 2);
    if (floor === floors) break;
    // A ceiling has one side, so a frozen storey can be seen from above.
    put(slab, plaster, side / 2, y + height - 0.1, side / 2).rotateX(Math.PI / 2);
    for (let line = 0; line <= roomsAcross; line++) {
      putWalls(true, line, y);
      putWalls(false, line, y);
    }
    for (let room = 0; room < roomsAcross ** 2; room++) {
      const [column, row] = [room % roomsAcross, Math.floor(room / roomsAcross)];
      furnish((column + 0.5) * roomSize, y, (row + 0.5) * roomSize, column * 3 + row + floor);
    }
  }
  return building;
}
