export const toSessionHref = (session: string): string => `/?${new URLSearchParams({ session }).toString()}`;

export const toRunHref = (id: string, spanId?: string): string => `/runs/${id}${spanId ? `?span=${spanId}` : ''}`;
